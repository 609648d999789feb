"""A module for each thing that users do, and the few that those share."""
