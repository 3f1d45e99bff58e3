"""The route on the stage, the plans of journeys, and markets."""
