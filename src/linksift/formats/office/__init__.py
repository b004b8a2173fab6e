"""Word, Excel, PowerPoint and OpenDocument: zip files of XML, which is streamed and never held as a tree."""
