"""Serves the API's OpenAPI document, and the page that shows it. Their views are large, and are loaded on first use."""

from csp.decorators import csp_update
from django.contrib.auth.decorators import login_not_required
from django.http import HttpRequest, HttpResponse
from django.views.decorators.csrf import csrf_exempt

from core.web.handling import slow


@slow
@csrf_exempt
@login_not_required
def schema(request: HttpRequest) -> HttpResponse:
    from drf_spectacular.views import SpectacularJSONAPIView

    return SpectacularJSONAPIView.as_view()(request)


# Swagger UI styles its page inline, so this page may have inline styles. It still may not have inline scripts.
@csp_update({"style-src": ["'self'", "'unsafe-inline'"]})
@csrf_exempt
@login_not_required
def docs_page(request: HttpRequest) -> HttpResponse:
    from drf_spectacular.views import SpectacularSwaggerSplitView

    return SpectacularSwaggerSplitView.as_view(url_name="schema")(request)
