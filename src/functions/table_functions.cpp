#include "functions/families.hpp"

namespace weir {

void add_table_functions(Family family) {
  family.declare(
      {"unique", "a, ...",
       "In a rule: true if no other row has the same values; every row of a repeated value gives false. NULL if all the values are missing."});
}

}  // namespace weir
