"""For conservators: the workbench, the report and the command line."""
