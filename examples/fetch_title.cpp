// Two awaits in a row. `html` is needed after the second one, so it becomes a field of the machine;
// `doc` is not, and stays on the stack.
#include <movenext/async.hpp>

#include <cstdio>
#include <string>

struct Document {
  std::string title;
};

Document parse(const std::string &html) {
  const auto begin = html.find("<title>") + 7;
  return {html.substr(begin, html.find("</title>") - begin)};
}

struct Client {
  // Stands in for the network: the page arrives later, on another thread.
  movenext::task<std::string> get(std::string url) {
    return movenext::run([url] { return "<html><title>Welcome to " + url + "</title></html>"; });
  }
};

[[async]] movenext::task<std::string> fetch_title(Client &client, std::string url) {
  std::string html = await client.get(url);
  Document doc = await movenext::run([&] { return parse(html); });
  return doc.title;
}

int main() {
  Client client;
  std::puts(fetch_title(client, "example.org").get().c_str());
}
