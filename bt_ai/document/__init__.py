"""Reading, editing and saving tree files, with their formatting kept byte for byte."""
