"""All that predicting needs: the scan, scoring, explanations and the model file."""
