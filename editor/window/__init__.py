"""The main window, which creates the model and all other parts and connects them."""
