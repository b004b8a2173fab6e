"""The URL schemes that are found in text, by what must follow their colon."""

from enum import IntEnum


class Shape(IntEnum):
    """What follows the colon."""

    HOST = 1
    """`//` and a host name or IP address."""
    SLASHES = 2
    """`//` and anything, such as a bucket or a command for an application."""
    FILE = 3
    """A path that begins with a slash."""
    MAIL = 4
    """Email addresses and a query."""
    PHONE = 5
    """A telephone number and its parameters."""
    OPAQUE = 6
    """Anything. The user's own schemes have this shape."""


_NAMES = {
    Shape.HOST: """
        http https ws wss ftp ftps sftp tftp scp ssh git svn rsync telnet gopher gemini irc ircs nntp feed webcal
        dav davs smb afp nfs vnc rdp rtsp rtsps rtmp rtmps mms imap imaps pop3 smtp smtps coap coaps mqtt mqtts
        socks4 socks5 socks5h tcp udp
    """,
    Shape.SLASHES: """
        s3 s3a s3n gs az abfs abfss wasb wasbs hdfs oci docker ipfs ipns ed2k hg bzr ldap ldaps amqp amqps nats
        postgres postgresql mysql mariadb mssql mongodb redis rediss chrome chrome-extension moz-extension
        vscode slack zoommtg msteams tg whatsapp obsidian steam market itms itms-apps otpauth
    """,
    Shape.FILE: "file",
    Shape.MAIL: "mailto",
    Shape.PHONE: "tel sms fax",
    Shape.OPAQUE: "skype callto facetime xmpp sip sips magnet geo bitcoin spotify",
}

SHAPES = {name: int(shape) for shape, names in _NAMES.items() for name in names.split()}
