"""What an audit knows about particular domains. Each entry covers the hosts below it too."""

from linksift.urls.known_wrappers import GOOGLE_DOMAINS


def _words(text: str) -> frozenset[str]:
    return frozenset(text.split())


# Often imitated.
BRANDS = _words("""
    adobe.com airbnb.com alibaba.com amazon.com americanexpress.com apple.com bankofamerica.com barclays.co.uk
    binance.com booking.com chase.com citibank.com coinbase.com dhl.com discord.com docusign.com dropbox.com ebay.com
    facebook.com fedex.com github.com gmail.com google.com hotmail.com hsbc.com icloud.com instagram.com linkedin.com
    mastercard.com metamask.io microsoft.com microsoftonline.com netflix.com office365.com onedrive.com outlook.com
    paypal.com roblox.com santander.com sharepoint.com spotify.com steamcommunity.com steampowered.com telegram.org
    tiktok.com twitter.com ups.com usps.com walmart.com wellsfargo.com wetransfer.com whatsapp.com wikipedia.org
    yahoo.com youtube.com
""")

# Sites of one owner. Showing one and going to another deceives nobody, and none imitates another.
FAMILIES = (
    frozenset(GOOGLE_DOMAINS) | _words("gmail.com googlemail.com youtube.com youtu.be"),
    _words("""
        amazon.com amazon.ca amazon.co.jp amazon.co.uk amazon.com.au amazon.com.br amazon.com.mx amazon.de amazon.es
        amazon.fr amazon.in amazon.it amazon.nl amzn.com amzn.to
    """),
    _words("apple.com apple.co icloud.com itunes.com"),
    _words("discord.com discord.gg discordapp.com"),
    _words("facebook.com fb.com fb.me messenger.com"),
    _words("instagram.com instagr.am"),
    _words("microsoft.com microsoftonline.com office.com office365.com outlook.com hotmail.com live.com onedrive.com"),
    _words("paypal.com paypal.me paypal-community.com paypalobjects.com"),
    _words("reddit.com redd.it"),
    _words("telegram.org telegram.me t.me"),
    _words("twitter.com x.com"),
    _words("whatsapp.com wa.me"),
)

# Beside a brand's name in a host, these make it a lure: paypal-login.example.
LURES = _words("""
    account accounts alert auth billing confirm helpdesk id invoice login logon password payment recovery refund reset
    secure security signin support unlock update verification verify wallet
""")

# Brands that honest hosts put beside such words all the time: secure-booking.example.
ORDINARY_NAMES = _words("booking outlook sharepoint ups")

# These serve a site under a host that begins with the site's own name: www.example.com.edgekey.net.
MIRRORS = _words("akadns.net cdn.ampproject.org cdn.cloudflare.net edgekey.net edgesuite.net translate.goog")

SHORTENERS = _words("""
    1drv.ms a.co adf.ly aka.ms amzn.to apple.co bit.do bit.ly bitly.com bl.ink buff.ly clck.ru cutt.ly db.tt dlvr.it
    eepurl.com fb.me g.co geni.us goo.gl hubs.la hubs.ly ift.tt is.gd j.mp lnkd.in ouo.io ow.ly qr.ae qrco.de rb.gy
    rebrand.ly s.id short.gy shorte.st shorturl.at snip.ly soo.gd spoti.fi t.cn t.co t.ly t1p.de tiny.cc tiny.one
    tinyurl.com tr.im trib.al u.to v.gd vk.cc wp.me
""")

# These replace every link of a message or a post with a token, so an address shown over one is ordinary.
CLICK_TRACKERS = {
    "acemlna.com": "ActiveCampaign",
    "createsend.com": "Campaign Monitor",
    "cmail19.com": "Campaign Monitor",
    "cmail20.com": "Campaign Monitor",
    "ct.sendgrid.net": "SendGrid",
    "exct.net": "Salesforce",
    "hubspotlinks.com": "HubSpot",
    "klclick.com": "Klaviyo",
    "klclick1.com": "Klaviyo",
    "link.mail.beehiiv.com": "beehiiv",
    "list-manage.com": "Mailchimp",
    "lnkd.in": "LinkedIn",
    "mimecast.com": "Mimecast",
    "mimecastprotect.com": "Mimecast",
    "mjt.lu": "Mailjet",
    "rs6.net": "Constant Contact",
    "t.co": "X",
}
