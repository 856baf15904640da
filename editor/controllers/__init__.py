"""The actions behind the commands. They ask the user what is needed, and change the model."""
