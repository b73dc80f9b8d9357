"""From a reading to what users get: the route, a robot's directions, hints, and a verdict on a drawn line."""
