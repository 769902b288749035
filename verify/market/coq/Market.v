(** The data market of Hossain and Chen, for any number of buyers and orders. Statements use these
    definitions: read them. [transfer] and [net_utility] are generated from the Python code, and
    MarketAgreement.v proves the sums over buyers equal to the code's at three buyers. *)

From Gamecert Require Export Games MarketCode.

Record market := {
  buyers : nat;
  orders : nat;
  alpha : R;
  gain : nat -> nat -> R;  (** of a buyer, from an order *)
  loss : nat -> nat -> nat -> nat -> R  (** [loss i j a b]: what i's order a costs j, who has b *)
}.

Section Market.
  Variable m : market.

  Definition shape := repeat (orders m) (buyers m).
  Definition others (i : nat) (f : nat -> R) := sum (buyers m) (fun j => if j =? i then 0 else f j).

  Definition created i s := others i (fun j => loss m i j (choice s i) (choice s j)).
  Definition suffered i s := others i (fun j => loss m j i (choice s j) (choice s i)).
  Definition total_loss s := sum (buyers m) (fun i => created i s).

  Definition transaction_cost i s := transfer (alpha m) (created i s) (suffered i s).
  Definition utility i s :=
    net_utility (alpha m) (gain m i (choice s i)) (created i s) (suffered i s).
  Definition welfare s := sum (buyers m) (fun i => utility i s).
  Definition equilibrium := is_equilibrium shape utility.

  (** No profile has more than [bound] above the welfare of [s]. *)
  Definition within (bound : R) s := forall t, is_profile shape t -> welfare t - welfare s <= bound.

  Definition each_loss (P : nat -> nat -> nat -> nat -> Prop) := forall i j a b,
    (i < buyers m)%nat -> (j < buyers m)%nat -> j <> i -> (a < orders m)%nat ->
      (b < orders m)%nat ->
    P i j a b.

  Definition independent := each_loss (fun i j a b => loss m i j a b = loss m i j a 0).
  Definition symmetric := each_loss (fun i j a b => loss m i j a b = loss m j i b a).

  (** The ranges of the paper's Section 3. *)
  Definition in_model :=
    (forall i, (i < buyers m)%nat -> gain m i 0 = 0) /\
    (forall i a, (i < buyers m)%nat -> (a < orders m)%nat -> -1 <= gain m i a <= 1) /\
    each_loss (fun i j a b => 0 <= loss m i j a b) /\
    (forall i s, (i < buyers m)%nat -> is_profile shape s -> created i s <= 1).

  (** What a buyer's own order decides, under independent externality. *)
  Definition effective i a :=
    effective_utility (alpha m) (gain m i a) (others i (fun j => loss m i j a 0)).
End Market.
