"""The agent of "Bluffing with Precision" (Kothari and Gao), each part a switch."""
