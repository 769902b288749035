(** market.thm6: With symmetric losses there is a pure equilibrium. Sequential best response
    reaches one from any profile, if a buyer moves only on a strict gain. *)

From Gamecert Require Import MarketLemmas.

(** Buyer i's turn leads from s to t: it takes a best order, and stays if it already has one. *)
Definition turn (m : market) (i : nat) (s t : profile) : Prop :=
  exists a, (a < orders m)%nat /\ t = deviate s i a /\
    (forall b, (b < orders m)%nat -> utility m i (deviate s i b) <= utility m i t) /\
    (utility m i t <= utility m i s -> t = s).

Definition statement : Prop :=
  forall m, (0 < orders m)%nat -> symmetric m ->
    (exists s, equilibrium m s) /\
    (* A turn can always be taken, *)
    (forall i s, (i < buyers m)%nat -> is_profile (shape m) s -> exists t, turn m i s t) /\
    (* and every run in which the buyers take turns comes to rest at an equilibrium. *)
    forall run : nat -> profile, (0 < buyers m)%nat -> is_profile (shape m) (run O) ->
      (forall k, turn m (k mod buyers m) (run k) (run (S k))) ->
      exists k, equilibrium m (run k) /\ forall later, run (later + k)%nat = run k.

Theorem proved : statement.
Proof.
  intros m K mirrored. split; [|split].
  - destruct (potential_maximum m mirrored K) as (s & E & _). eauto.
  - intros i s I S.
    destruct (greatest_index (fun a => utility m i (deviate s i a)) _ K) as (a & A & top).
    destruct (Rle_dec (utility m i (deviate s i a)) (utility m i s)).
    + exists s, (choice s i). rewrite deviate_same. repeat split; auto using valid_choice.
      intros b B%top. lra.
    + now exists (deviate s i a), a.
  - intros run N start turns.
    assert (mover : forall k, (k mod buyers m < buyers m)%nat) by (intro; apply Nat.mod_upper_bound;
      lia).
    assert (valid : forall k, is_profile (shape m) (run k)).
    { induction k; trivial. destruct (turns k) as (a & A & -> & _). now apply valid_deviate. }
    destruct (best_profile (shape m) (potential m) (fun s => exists k, s = run k))
      as (s & [k ->] & top); [now intros ? [k ->] | now exists (run O), O |].
    assert (rest : forall later, run (later + k)%nat = run k).
    { induction later as [|d IH]; trivial. cbn.
      destruct (turns (d + k)%nat) as (a & A & E & _ & stay).
      rewrite IH in *. apply stay.
      generalize (potential_is_exact m mirrored _ _ a (valid k) (mover (d + k)%nat) A).
      rewrite <- E. assert (potential m (run (S (d + k))) <= potential m (run k)) by eauto. lra. }
    exists k. split; trivial. apply equilibrium_iff. split; trivial. intros i b I B.
    pose (d := (i + k * (buyers m - 1))%nat).
    destruct (turns (d + k)%nat) as (a & _ & _ & best & _).
    change (S (d + k)) with (S d + k)%nat in best. rewrite !rest in best.
    replace (d + k)%nat with (i + k * buyers m)%nat in best by (unfold d; nia).
    rewrite Nat.mod_add, Nat.mod_small in best by lia. auto.
Qed.
