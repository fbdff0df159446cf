create table if not exists orders (id uuid primary key, item varchar(100) not null, shipped boolean default false);
create table if not exists notices (order_id uuid primary key);
create table if not exists checkpoints (shelf int not null);
create table if not exists receipts (order_id uuid primary key);
create table if not exists labels (order_id uuid primary key);
