"""Reading numbers and dates from text. Each reader gives the right value or raises ValueError."""
