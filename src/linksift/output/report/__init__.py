"""Reports as one HTML file that loads nothing from outside. `page` puts any report together from its sections."""

from linksift.output.report.links import links_report
from linksift.output.report.shell import Cell, Column, Total, bar_chart, page, paragraph, table, totals

__all__ = ["Cell", "Column", "Total", "bar_chart", "links_report", "page", "paragraph", "table", "totals"]
