"""The analyses. They see only functions without errors, and answer "may" wherever they cannot prove otherwise."""
