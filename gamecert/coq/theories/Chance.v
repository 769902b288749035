(** Finite laws and uniform draws. Statements use these definitions: read them. *)

From Coquelicot Require Hierarchy RInt.
From Gamecert Require Export Expectations.

Definition holds (condition : Prop) : bool :=
  if ClassicalDedekindReals.sig_not_dec condition then true else false.

(** The list f 0, …, f (n − 1). *)
Definition table {A} (n : nat) (f : nat -> A) : list A := map f (seq 0 n).

(** * A law gives each function its mean. *)
Definition law (A : Type) := (A -> R) -> R.

(** The law has finitely many outcomes, and each is [possible]. *)
Inductive finite_law {A} (possible : A -> Prop) : law A -> Prop :=
| finite_sure x : possible x -> finite_law possible (fun f => f x)
| finite_mix n (w : nat -> R) (D : nat -> law A) :
    sum n w = 1 -> (forall i, (i < n)%nat -> 0 <= w i) ->
    (forall i, (i < n)%nat -> finite_law possible (D i)) ->
    finite_law possible (fun f => sum n (fun i => w i * D i f)).

(** The outcome i < n, in proportion to w i. *)
Definition proportional (n : nat) (w : nat -> R) : law nat :=
  fun f => sum n (fun i => w i * f i) / sum n w.

(** A list of n independent outcomes, with the laws D 0, …, D (n − 1). *)
Fixpoint product {A} (D : nat -> law A) (n : nat) : law (list A) := fun f =>
  match n with
  | O => f []
  | S n => D O (fun x => product (fun i => D (S i)) n (fun rest => f (x :: rest)))
  end.

Definition iid {A} (D : law A) : nat -> law (list A) := product (fun _ => D).

(** Where a symmetric random walk is after n steps. *)
Fixpoint random_walk (n : nat) : law R := fun f =>
  match n with
  | O => f 0
  | S n => (random_walk n (fun x => f (x + 1)) + random_walk n (fun x => f (x - 1))) / 2
  end.

(** * Independent draws, uniform on [0, 1]. [P f m]: f is Riemann integrable, one draw after
    another, and its mean is m. *)
Definition draws (A : Type) := (A -> R) -> R -> Prop.

Definition uniform : draws R := fun f m => RInt.is_RInt (V := Hierarchy.R_NormedModule) f 0 1 m.

Definition both {A B} (P : draws A) (Q : draws B) : draws (A * B) := fun f m =>
  exists inner, (forall a, Q (fun b => f (a, b)) (inner a)) /\ P inner m.

Definition push {A} (a : A) (x : nat -> A) (i : nat) : A := match i with O => a | S i => x i end.

(** The draws x 0, …, x (n − 1). The function must not depend on later ones. *)
Fixpoint many {A} (n : nat) (P : draws A) : draws (nat -> A) := fun f m =>
  match n with
  | O => forall x, f x = m
  | S n => both P (many n P) (fun ax => f (push (fst ax) (snd ax))) m
  end.

(** A uniform draw u picks i < n in proportion to w i: the last i whose share starts by u. *)
Fixpoint last_start (w : nat -> R) (target : R) (i : nat) : nat :=
  match i with O => O | S j => if holds (sum i w <= target) then i else last_start w target j end.

Definition weighted_index (n : nat) (w : nat -> R) (u : R) : nat :=
  last_start w (u * sum n w) (pred n).
