// Follows the DDL that concerns views. Event triggers call these.
#pragma once

#include "views/access/server.h"

namespace rowmatch::views {

// For ALTER TABLE and DROP TABLE.
void before_table_command(Node* statement);

void after_alter_table(Node* statement);
void after_create_table(const CreateStmt& statement);
void after_create_trigger(const CreateTrigStmt& statement);
void after_drop();

}  // namespace rowmatch::views
