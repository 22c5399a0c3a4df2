"""The one client for an OpenAI-compatible endpoint. Nothing here runs unless the user names an endpoint."""
