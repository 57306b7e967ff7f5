"""Compare taggers on gold: whose errors overlap, and what choosing between them wins."""
