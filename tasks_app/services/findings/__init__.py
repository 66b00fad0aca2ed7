"""Questions, what people answer, and what their answers add up to."""
