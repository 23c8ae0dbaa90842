import scrapy
from scrapy.http import HtmlResponse
from scrapy.linkextractors import LinkExtractor


class Site(scrapy.Spider):
    name = "site"
    custom_settings = {
        "CONCURRENT_REQUESTS": 16,
        "CONCURRENT_REQUESTS_PER_DOMAIN": 16,
        "DOWNLOAD_DELAY": 0,
        "ROBOTSTXT_OBEY": True,
        "JOBDIR": "job",
        "FEEDS": {"pages.jsonl": {"format": "jsonlines"}},
        "LOG_LEVEL": "ERROR",
        "TELNETCONSOLE_ENABLED": False,
    }

    def __init__(self, url):
        super().__init__()
        self.start_urls = [url]
        self.origin = url[: url.index("/", len("http://")) + 1]
        self.links = LinkExtractor()

    def parse(self, response):
        if not isinstance(response, HtmlResponse):
            return
        text = response.xpath("string(//body)").get()
        yield {"url": response.url, "title": response.css("title::text").get(), "text": text}
        for link in self.links.extract_links(response):
            if link.url.startswith(self.origin):
                yield scrapy.Request(link.url)
