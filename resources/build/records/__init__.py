"""The networks of the method `record`."""
