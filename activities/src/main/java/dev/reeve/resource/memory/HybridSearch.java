package dev.reeve.resource.memory;

import static dev.reeve.migrations.jooq.Tables.MEMORIES;
import static org.jooq.impl.DSL.inline;
import static org.jooq.impl.DSL.list;
import static org.jooq.impl.DSL.val;

import dev.reeve.base.db.Database;
import java.util.HashSet;
import java.util.List;
import java.util.Set;

/**
 * Ranks a scope's memories by meaning and by words, and fuses the two by reciprocal rank. The signs
 * of each vector of the scope are compared, and then the nearest vectors themselves. Each word is
 * looked up on its own, since PostgreSQL's ranking reads a long query anew for every memory.
 */
final class HybridSearch {
  /** Unrelated sentences are about 0.8 to 1 apart, by cosine. */
  private static final double FARTHEST = 0.72;

  private static final int MOST_COMPARED = 500;

  private static final String QUERY =
      """
      with near as (
        select id from memories where scope = {0} and model = {1} and length(signs) = {6}
        order by bit_count(signs # (select signs_of({2}))), position desc limit {7}
      ), distances as materialized (
        select id, position, embedding::vector <=> (select {2}::vector) as distance
        from near join memories using (id)
      ), by_meaning as (
        select id, row_number() over (order by distance, position desc) as place from distances
        where distance < {4} order by distance, position desc limit 100
      ), sharing_words as (
        select id, position, count(*) as shared
        from unnest(scoped_words({0}, to_tsvector('english', {3}))) as word, lateral (
          select id, position from memories where scoped_words(scope, words) @> array[word] offset 0
        ) as holders
        group by position, id order by shared desc, position desc limit 100
      ), by_words as (
        select id, row_number() over (order by shared desc, position desc) as place
        from sharing_words
      ), fused as (
        select id, sum(1.0 / (60 + place)) as score
        from (table by_meaning union all table by_words) as places group by id
      )
      select {5} from fused join memories using (id) order by score desc, position desc\
      """;

  private HybridSearch() {}

  /** An empty vector searches by words alone. What several sessions remembered comes once. */
  static List<Memory> find(
      Database database, String scope, String query, String model, List<Float> vector, int limit) {
    Set<String> texts = new HashSet<>();
    return database
        .sql()
        .resultQuery(
            QUERY,
            val(scope),
            val(model),
            val(vector.isEmpty() ? null : vector.toArray(Float[]::new), MEMORIES.EMBEDDING),
            val(query),
            inline(FARTHEST),
            list(Memory.COLUMNS),
            val(vector.size()),
            inline(MOST_COMPARED))
        .coerce(Memory.COLUMNS)
        .fetch(Memory::of)
        .stream()
        .filter(memory -> texts.add(memory.text()))
        .limit(limit)
        .toList();
  }
}
