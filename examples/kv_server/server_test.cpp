// The server's logic, with channels for sockets. Hours of timeouts pass in no time, and each seed
// has the clients take their turns in another order.
#include "server.hpp"

#include <movenext/gtest.hpp>

#include <deque>
#include <set>
#include <utility>

using movenext::cancellation_token;
using movenext::task;
using namespace std::chrono_literals;

namespace {

// Replies have no buffer, so a client that does not listen holds the server's write up.
struct Client {
  [[async]] task<std::string> hear() { return (await replies.receive()).value_or("closed"); }

  [[async]] task<std::string> ask(std::string request) {
    await movenext::yield(); // The network takes its turn like everything else.
    await requests.send(std::move(request));
    return await hear();
  }

  movenext::channel<std::string> requests{8}, replies{0};
};

class FakeConnection final : public Connection {
public:
  explicit FakeConnection(Client &client) : client_(client) {}
  ~FakeConnection() override { client_.replies.close(); }

  task<std::optional<std::string>> read(cancellation_token token) override {
    return client_.requests.receive(token);
  }
  task<> write(std::string line, cancellation_token token) override {
    return client_.replies.send(std::move(line), token);
  }

private:
  Client &client_;
};

class Server : public testing::Test, Listener {
protected:
  Client &connect() {
    Client &client = clients_.emplace_back();
    arrivals_.try_send(&client);
    return client;
  }

  std::chrono::steady_clock::duration elapsed() const { return movenext::now() - start_; }

private:
  [[async]] task<std::unique_ptr<Connection>> accept(cancellation_token token) override {
    const std::optional<Client *> client = await arrivals_.receive(token);
    if (!client) throw movenext::operation_canceled();
    return std::make_unique<FakeConnection>(**client);
  }

  const std::chrono::steady_clock::time_point start_ = movenext::now();
  std::deque<Client> clients_;
  movenext::channel<Client *> arrivals_{8};

protected:
  Store store;
  movenext::cancellation_source stop;
  task<> running = serve(store, *this, stop.token());
};

ASYNC_TEST_F(Server, KeepsAValueUntilItExpires) {
  Client &client = connect();
  ASSERT_EQ(await client.ask("SET motto less is more"), "OK");
  ASSERT_EQ(await client.ask("EXPIRE motto 60"), "OK");
  await movenext::delay(59s);
  EXPECT_EQ(await client.ask("GET motto"), "VALUE less is more");
  await movenext::delay(2s);
  EXPECT_EQ(await client.ask("GET motto"), "NIL");
}

ASYNC_TEST_F(Server, RefusesABadRequestAndGoesOn) {
  Client &client = connect();
  for (const char *request : {"", "GET", "SET key", "POP jobs -1", "POP jobs soon", "DROP all"})
    EXPECT_EQ(await client.ask(request), "ERROR bad request") << request;
}

ASYNC_TEST_F(Server, LetsAPopWaitBeyondTheIdleLimit) {
  EXPECT_EQ(await connect().ask("POP jobs 3600"), "NIL");
  EXPECT_EQ(elapsed(), 1h);
  EXPECT_EQ(store.keyCount(), 0U);
}

ASYNC_TEST_F(Server, GivesEachItemToOneClient) {
  const auto [a, b, c, first, second] = await movenext::when_all(
      connect().ask("POP jobs 9"), connect().ask("POP jobs 9"), connect().ask("POP jobs 9"),
      connect().ask("PUSH jobs wash"), connect().ask("PUSH jobs dry"));
  EXPECT_EQ((std::set{a, b, c}), (std::set<std::string>{"VALUE wash", "VALUE dry", "NIL"}));
}

ASYNC_TEST_F(Server, LosesNoItemThatArrivesAsAPopGivesUp) {
  Client &worker = connect();
  task<std::string> popped = worker.ask("POP jobs 30");
  await movenext::delay(30s);
  ASSERT_EQ(await connect().ask("PUSH jobs wash"), "OK");
  const std::string atOnce = await popped, later = await worker.ask("POP jobs 0");
  EXPECT_EQ((std::set{atOnce, later}), (std::set<std::string>{"VALUE wash", "NIL"}));
}

ASYNC_TEST_F(Server, DropsAnIdleClient) {
  Client &client = connect();
  await movenext::delay(4min);
  ASSERT_EQ(await client.ask("GET key"), "NIL");
  EXPECT_EQ(await client.hear(), "BYE idle");
  EXPECT_EQ(await client.hear(), "closed");
  EXPECT_EQ(elapsed(), 4min + idleLimit);
}

ASYNC_TEST_F(Server, FinishesItsRepliesBeforeItStops) {
  Client &slow = connect(), &deaf = connect();
  task<std::string> popped = connect().ask("POP jobs 3600");
  await slow.requests.send("GET key");
  await movenext::delay(1s);

  stop.cancel();
  EXPECT_EQ(await popped, "BYE shutting down");
  EXPECT_EQ(await slow.hear(), "NIL");
  EXPECT_EQ(await slow.hear(), "BYE shutting down");
  await running;
  EXPECT_EQ(elapsed(), 1s + writeLimit);
  EXPECT_EQ(await deaf.hear(), "closed");
}

ASYNC_TEST(Store, MayGoBeforeItsValuesExpire) {
  auto store = std::make_unique<Store>();
  store->set("key", "text");
  ASSERT_TRUE(store->expire("key", 5s));
  store.reset();
  await movenext::delay(1min); // A sanitizer would report a timer that touched the store.
}

} // namespace
