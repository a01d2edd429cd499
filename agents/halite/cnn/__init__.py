"""The bot `cnn`: a one-layer convolution, value iteration, and a search for the way home."""
