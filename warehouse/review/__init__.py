"""Cases for a person to look at, and what people decided about them."""
