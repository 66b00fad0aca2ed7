"""What stands between uvicorn and the views."""
