"""What characters pay with: points, XP and side plots between films, and willpower and energy in them."""
