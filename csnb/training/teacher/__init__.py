"""A pretrained encoder helps to label the unlabelled texts. The model itself never needs it."""
