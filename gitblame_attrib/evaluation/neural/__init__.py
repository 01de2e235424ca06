"""The LSTM on syntax trees. Nothing else imports PyTorch."""
