-- What a vendor's CLI needs to resume an owner's conversation. `answer` is the sequence of the last
-- model answer in it, and `heard` that of the last words which the model has answered.
create table vendor_states (
  owner text collate "C" primary key references journals on delete cascade,
  harness text not null,
  session text not null,
  digest text not null references blobs,
  answer bigint not null,
  heard bigint not null
);

create index vendor_states_by_digest on vendor_states (digest);
