"""The Lightning networks and the classical models, behind one small interface."""
