import io

from PIL import Image


def picture(size=(900, 600)):
    file = io.BytesIO()
    Image.new("RGB", size, "red").save(file, "PNG")
    return file.getvalue()
