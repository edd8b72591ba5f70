"""Where results that can be made again are kept."""

import os
from pathlib import Path

import platformdirs


def cache_folder() -> Path:
    """The user's cache folder, or the one named by ``TEXTURE_CACHE``; it is created if need be."""
    folder = Path(os.environ.get("TEXTURE_CACHE") or platformdirs.user_cache_dir("texture-lib")).expanduser()
    folder.mkdir(parents=True, exist_ok=True)
    return folder
