"""The project file and the folder of rebuildable data beside it. All SQL is here."""
