// Random histories of a database with views of every kind. Their model is everything.sql.
#pragma once

#include <string>
#include <vector>

namespace rowmatch::test {

// Each step is SQL, to be sent by itself, or one of these.
inline const std::string load_old_views = "-- restore test/operations/0.1.0/dump.sql, and update";
inline const std::string check_old_views = "-- run test/operations/0.1.0/carry_on.sql";
inline const std::string load_model = "\\i test/client/everything.sql";
inline const std::string dump_and_restore = "-- dump, and go on in a restored copy";
inline const std::string crash = "-- crash the server";

using Scenario = std::vector<std::string>;

// Of the seeds 1 to 7, one crashes, one starts from 0.1.0, and two are restored.
Scenario make_scenario(unsigned seed);

}  // namespace rowmatch::test
