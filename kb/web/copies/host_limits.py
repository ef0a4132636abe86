"""Warn when a static site breaks the limits of GitHub Pages or Cloudflare."""

from collections.abc import Iterator, Mapping

_PAGES_BYTES = 1_000_000_000
_CLOUDFLARE_FILES, _CLOUDFLARE_FILE_BYTES = 20_000, 25 * 2**20
_OTHERWISE = "Choose another host, or run `kb serve`."


def warnings(sizes: Mapping[str, int]) -> Iterator[str]:
    """`sizes` gives the bytes of each file, by its path in the site."""
    if (total := sum(sizes.values())) > _PAGES_BYTES:
        yield f"The site has {total / 1e9:.2f} GB, and GitHub Pages allows 1 GB. {_OTHERWISE}"
    if len(sizes) > _CLOUDFLARE_FILES:
        yield f"The site has {len(sizes):,} files, and Cloudflare's free plan allows 20,000. {_OTHERWISE}"
    if hidden := next((name for name in sizes if "/." in f"/{name}"), None):
        yield f"GitHub's Pages action will drop {hidden}, as a name in it begins with a dot."
    largest = max(sizes, key=lambda name: sizes[name])
    if sizes[largest] > _CLOUDFLARE_FILE_BYTES:
        yield f"{largest} has {sizes[largest] / 2**20:.1f} MiB, and Cloudflare allows 25 MiB a file. {_OTHERWISE}"
