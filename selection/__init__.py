"""The selection engine: photos and a task in, the few photos that cover the subject out."""
