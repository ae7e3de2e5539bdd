"""The bundled scenarios. `importlib.resources` needs this file in an editable install."""
