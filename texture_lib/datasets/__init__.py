"""Where images come from: folders, the simulator and the artificial sets."""
