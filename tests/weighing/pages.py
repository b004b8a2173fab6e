"""Pages on which a browser requests exactly the files whose names begin with `yes`."""

import base64
import re

from tests.net.servers import page, reply

PIXEL = base64.b64decode("R0lGODlhAQABAIAAAAAAAAAAACH5BAEAAAAALAAAAAABAAEAAAICRAEAOw==")

PAGES = {
    "elements": """<img src=yes1.gif><img src=yes1.gif#a><input type=image src=yes2.gif><input src=no.gif>
        <script src=yes.js></script><script type=module src=yes2.js></script><script nomodule src=no.js></script>
        <script type=text/template src=no.js></script><noscript><img src=no.gif></noscript>
        <template><img src=no.gif></template><!-- <img src=no.gif> --><img data-src=no.gif><img src="">
        <a href=no.html>Next</a><link rel=next href=no.html><meta property=og:image content=no.gif>
        <link rel=preload as=image href=yes3.gif><link rel=preload as=image media=print href=no.gif>
        <video poster=yes4.gif preload=none src=no.mp4></video><audio><source src=yes.mp3></audio>
        <svg><image href=yes5.gif /></svg><table background=yes6.gif><td>Tea</table><img hidden src=yes7.gif>
        <iframe src=yes.html></iframe><iframe src=no.html srcdoc="<img src=yes8.gif>"></iframe>
        <div style="height:9000px"></div><img loading=lazy src=yes9.gif>""",
    "srcset": """<img src=no1.gif srcset="yes1.gif, no2.gif 2x"><img src=yes2.gif srcset="no3.gif 2x">
        <img src=no4.gif srcset="no5.gif 400w, yes3.gif 1400w, no6.gif 2800w">
        <img srcset="no7.gif 200w,yes4.gif 640w, no8.gif 1280w" sizes="(max-width: 600px) 100vw, 50vw">
        <img srcset="no9.gif 100w, yes5.gif 300w">
        <img srcset="yes6.gif 700w, no10.gif 1400w" sizes="calc(100vw - 40em)">
        <picture><source media="(max-width: 40em)" srcset=no11.gif><source type=image/x-none srcset=no12.gif>
        <source type=image/webp media="(width >= 800px)" srcset=yes7.gif><img src=no13.gif></picture>""",
    "styles": """<link rel=stylesheet href=css/yes1.css><link rel=stylesheet media=print href=css/yes-print.css>
        <style>
        .a { background: url(no1.gif) } p.a { background-image: url(yes1.gif) } .unused { background: url(no2.gif) }
        .a:hover, .a:focus-visible { background: url(no3.gif) } .a::after { content: ""; background: url(yes2.gif) }
        .a::before { background: url(no4.gif) } .off { display: none } .off p { background: url(no5.gif) }
        @media (max-width: 600px) { body { background: url(no6.gif) } }
        @media screen and (min-width: 600px) { ul { list-style: url(yes3.gif); & li { background: url(yes4.gif) } } }
        @media (prefers-color-scheme: dark) { html { background: url(no7.gif) } }
        :root { --hero: url(yes5.gif) } h1 { background: var(--hero) } #b { background: url(no8.gif) }
        h2 { background: image-set("yes6.gif" 1x, url(no9.gif) 2x) } h3 { background: url(yes8.gif) !important }
        @layer base { html h4 { background: url(no11.gif) } } h4 { background: url(yes9.gif) }
        </style><h4>F</h4><dialog style="background: url(no12.gif)"></dialog>
        <h1>A</h1><h2>B</h2><h3 style="background: url(no10.gif)">C</h3><p class=a>Tea</p>
        <div class=off><p>Pots</div><ul><li>Cups</ul><p id=b style="background: url('yes7.gif')">D<p class=c>E""",
    "fonts": """<meta charset=utf-8><style>
        @font-face { font-family: Text; src: url(no.eot?#x) format("embedded-opentype"), url(yes1.ttf), url(no1.ttf) }
        @font-face { font-family: Text; src: url(yes2.ttf); font-weight: 600 }
        @font-face { font-family: Text; src: url(no2.ttf); font-weight: 300 }
        @font-face { font-family: Text; src: url(no3.ttf); font-style: italic }
        @font-face { font-family: "Two Words"; src: url(yes3.ttf); unicode-range: U+0-FF }
        @font-face { font-family: "Two Words"; src: url(no4.ttf); unicode-range: U+400-4FF }
        @font-face { font-family: Icons; src: url(yes4.ttf) } @font-face { font-family: Unused; src: url(no5.ttf) }
        body { --font: Text; font-family: var(--font), serif } .a { font: 400 1em/1.5 "two words", serif }
        .i::before { content: "x"; font-family: Icons } .none { font-family: Unused }
        </style><h1>Tea</h1><p>Pots<p class=a>Cups<span class=i></span>""",
}
FILES = {
    "/yes.html": "<img src=yes-framed.gif>",
    "/css/yes1.css": '@import "yes2.css"; @import url(yes-wide.css) (min-width: 2000px);',
    "/css/yes2.css": '@import "yes1.css"; .c { background: url(../yes-imported.gif) }',
    "/css/yes-wide.css": "body { background: url(no.gif) }",
    "/css/yes-print.css": "body { background: url(no.gif) }",
}
_TYPES = {"css": "text/css", "js": "text/javascript", "html": "text/html", "gif": "image/gif"}


def routes(name, font=b""):
    def file(request):
        extension = request.path.rpartition(".")[2]
        body = FILES.get(request.path) or {"gif": PIXEL, "ttf": font}.get(extension, b"")
        reply(body=body, headers={"Content-Type": _TYPES.get(extension, "application/octet-stream")})(request)

    return {"/": page(f"<!doctype html>{PAGES[name]}"), "*": file}


def expected(name):
    """The file names that begin with `yes`, in a page and in the files that it names."""
    names, text = set(), PAGES[name]
    while new := set(re.findall(r"\byes[\w-]*\.\w+", text)) - names:
        names |= new
        text = "".join(body for path, body in FILES.items() if path.rpartition("/")[2] in new)
    return names


def names_of(urls):
    return {url.rpartition("/")[2] for url in urls} - {"", "favicon.ico"}
