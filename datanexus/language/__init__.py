"""Text to spans: labels, function words, numbers and periods, in Korean and English."""
