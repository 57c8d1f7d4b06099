// Prints each alert of the views in logins.sql as it appears. It connects as the PG* variables say,
// and runs for the given number of seconds, or until it is interrupted.
#include <chrono>
#include <iostream>
#include <pqxx/pqxx>
#include <string>

namespace {

using Clock = std::chrono::steady_clock;

// A notification only says that there is something to read.
class Listener : public pqxx::notification_receiver {
  public:
    explicit Listener(pqxx::connection& connection)
        : pqxx::notification_receiver(connection, "rowmatch") {}

    void operator()(const std::string& view, int) override {
        has_news |= view == "break_ins" || view == "silences";
    }

    bool has_news = true;  // alerts may have been raised while nobody listened
};

// The alerts are consumed when the transaction commits, so a crash before that repeats them.
void print_alerts(pqxx::connection& connection) {
    pqxx::work transaction(connection);
    const pqxx::result alerts = transaction.exec(
        "SELECT (data).account, (data).began::time(3), (data).entered::time(3) "
        "FROM rowmatch.changes(NULL::break_ins, 'listener')");
    for (const auto& alert : alerts) {
        std::cout << alert[0].c_str() << " failed three times from " << alert[1].c_str()
                  << " and got in at " << alert[2].c_str() << '\n';
    }
    const pqxx::result silences = transaction.exec(
        "SELECT (data).last_beat::time(3), clock_timestamp()::time(3) "
        "FROM rowmatch.changes(NULL::silences, 'listener')");
    for (const auto& silence : silences) {
        std::cout << "the feed is silent: its last heartbeat was at " << silence[0].c_str()
                  << ", and it is now " << silence[1].c_str() << '\n';
    }
    std::cout.flush();
    transaction.commit();
}

void listen_until(Clock::time_point end) {
    pqxx::connection connection;
    Listener listener(connection);
    while (Clock::now() < end) {
        if (listener.has_news) {
            listener.has_news = false;
            print_alerts(connection);
        } else {
            connection.await_notification(1, 0);
        }
    }
}

}  // namespace

int main(int argc, char** argv) {
    try {
        listen_until(argc > 1 ? Clock::now() + std::chrono::seconds(std::stoi(argv[1]))
                              : Clock::time_point::max());
    } catch (const std::exception& error) {
        std::cerr << "alert_listener: " << error.what() << '\n';
        return 1;
    }
}
