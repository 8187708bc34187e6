"""One module for each command, named after it, with a click `command`. Each is loaded only when it is used."""
