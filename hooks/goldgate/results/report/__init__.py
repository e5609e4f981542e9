"""`goldgate report`: logs compared by case and profile, as JSON, Markdown or one HTML page."""
