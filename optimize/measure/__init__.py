"""What fresh games say: verdicts, comparisons, ratings and forecasts."""
