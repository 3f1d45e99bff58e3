from django.apps import AppConfig


class TravelConfig(AppConfig):
    name = "table.travel"
    # Databases record their migrations under this label.
    label = "route"
