(** Utility and welfare as linear forms in the entries of a market of a family. *)

From Coq Require Export Qreals.
From Gamecert Require Export MarketLemmas Fractions Extremal Polynomials.

(** An entry is a list of indices, and its symbol spells them in unary. *)
Fixpoint encode (indices : list nat) : positive :=
  match indices with [] => xH | n :: rest => Nat.iter n xO (xI (encode rest)) end.

Fixpoint decode (k : positive) : list nat :=
  match k with
  | xH => []
  | xI k => O :: decode k
  | xO k => match decode k with n :: rest => S n :: rest | [] => [] end
  end.

Lemma decode_encode indices : decode (encode indices) = indices.
Proof. induction indices as [|n rest IH]; trivial. simpl. induction n; simpl; now rewrite ?IHn, ?IH.
  Qed.

Fixpoint total (n : nat) (p : nat -> poly) : poly :=
  match n with O => [] | S n => plus (total n p) (p n) end.

Lemma total_value v n p f :
  (forall i, (i < n)%nat -> value v (p i) = f i) -> value v (total n p) = sum n f.
Proof. induction n; intros H; trivial. cbn [total sum]. rewrite plus_value, IHn, H; auto. Qed.

Definition scaled (c : Q) := scale [] c.

Lemma scaled_value v c p : value v (scaled c p) = Q2R c * value v p.
Proof. unfold scaled. rewrite scale_value. cbn. ring. Qed.

Section Forms.
  Variable f : family.
  Local Notation n := (buyer_count f).
  Local Notation k := (order_count f).

  Definition every := profiles (repeat k n).
  Definition gain_form (i a : nat) : poly := if a then [] else symbol (encode [i; a]).

  Definition loss_form (i j a b : nat) : poly := symbol (encode
    match losses f with
    | Independent => [i; j; a; O]
    | Symmetric => if i <? j then [i; j; a; b] else [j; i; b; a]
    | Joint => [i; j; a; b]
    end).

  Definition others_form i p := total n (fun j => if j =? i then [] else p j).
  Definition created_form i s := others_form i (fun j => loss_form i j (choice s i) (choice s j)).
  Definition suffered_form i s := others_form i (fun j => loss_form j i (choice s j) (choice s i)).

  Definition utility_form i s :=
    minus (minus (gain_form i (choice s i)) (scaled (share f) (created_form i s)))
          (scaled (1 - share f) (suffered_form i s)).

  (** The total gain less a part of the total loss. With the whole loss, it is the welfare. *)
  Definition net_form (part : Q) s :=
    minus (total n (fun i => gain_form i (choice s i))) (scaled part (total n (fun i =>
      created_form i s))).

  Definition lead_form s i a := minus (utility_form i (deviate s i a)) (utility_form i s).
  Definition regret_form t s := minus (net_form 1 t) (net_form 1 s).

  (** The market has the family's size and α, and its entries are the values of their symbols. *)
  Record represents (v : positive -> R) (m : market) : Prop := {
    same_buyers : buyers m = n;
    same_orders : orders m = k;
    same_alpha : alpha m = Q2R (share f);
    same_gain : forall i a, (i < n)%nat -> (a < k)%nat -> value v (gain_form i a) = gain m i a;
    same_loss : each_loss m (fun i j a b => value v (loss_form i j a b) = loss m i j a b)
  }.

  Definition entries (m : market) (symbol : positive) : R :=
    match decode symbol with [i; a] => gain m i a | [i; j; a; b] => loss m i j a b | _ => 0 end.

  Lemma entries_represent m : in_family f m -> represents (entries m) m.
  Proof.
    intros (N & K & A & kind & (nothing & _) & _). split; trivial.
    - intros i [|a] I _; cbn [gain_form]; [symmetry; apply nothing; lia|].
      rewrite symbol_value. unfold entries. now rewrite decode_encode.
    - intros i j a b ? ? ? ? ?. unfold loss_form. rewrite symbol_value. unfold entries.
      rewrite decode_encode. destruct (losses f); [|destruct (i <? j)|]; trivial; symmetry;
        now apply kind.
  Qed.

  Variables (v : positive -> R) (m : market).
  Hypothesis H : represents v m.
  Local Notation valid := (is_profile (shape m)).

  Lemma in_every s : In s every <-> valid s.
  Proof. unfold every, shape. destruct H as [-> ->]. apply in_profiles. Qed.

  Lemma others_value i p g : (forall j, (j < buyers m)%nat -> j <> i -> value v (p j) = g j) ->
    value v (others_form i p) = others m i g.
  Proof.
    unfold others. rewrite (same_buyers _ _ H). intros E. apply total_value. intros j J.
    destruct (Nat.eqb_spec j i); auto.
  Qed.

  Lemma created_value i s :
    (i < buyers m)%nat -> valid s -> value v (created_form i s) = created m i s.
  Proof. intros. apply others_value. intros. apply H; auto using valid_choice. Qed.

  Lemma gain_value i s : (i < buyers m)%nat -> valid s ->
    value v (gain_form i (choice s i)) = gain m i (choice s i).
  Proof. intros I S. generalize (valid_choice m s i S I). intro. apply H; destruct H; lia. Qed.

  Lemma utility_value i s :
    (i < buyers m)%nat -> valid s -> value v (utility_form i s) = utility m i s.
  Proof.
    intros I S. unfold utility_form.
    rewrite utility_is, !minus_value, !scaled_value, gain_value, created_value, Q2R_minus, one_spec,
      (same_alpha _ _ H) by trivial.
    do 2 f_equal. apply others_value. intros. apply H; auto using valid_choice.
  Qed.

  Lemma lead_value s i a : valid s -> (i < buyers m)%nat -> (a < orders m)%nat ->
    value v (lead_form s i a) = utility m i (deviate s i a) - utility m i s.
  Proof. intros. unfold lead_form. rewrite minus_value, !utility_value; auto using valid_deviate.
    Qed.

  Lemma regret_value t s :
    valid t -> valid s -> value v (regret_form t s) = welfare m t - welfare m s.
  Proof.
    assert (W : forall s, valid s -> value v (net_form 1 s) = welfare m s).
    { intros u U. unfold net_form.
      rewrite welfare_is, minus_value, scaled_value, one_spec, Rmult_1_l.
      rewrite <- (same_buyers _ _ H).
      f_equal; apply total_value; auto using gain_value, created_value. }
    intros. unfold regret_form. now rewrite minus_value, !W.
  Qed.

  Definition moves : list (nat * nat) := list_prod (seq 0 n) (seq 0 k).

  Lemma in_moves i a : In (i, a) moves <-> (i < buyers m)%nat /\ (a < orders m)%nat.
  Proof. unfold moves. rewrite in_prod_iff, !in_seq. destruct H. lia. Qed.

  Lemma equilibrium_forms s : equilibrium m s <->
    valid s /\ forall i a, In (i, a) moves -> value v (lead_form s i a) <= 0.
  Proof.
    rewrite equilibrium_iff. split; intros [S E]; split; trivial; intros i a.
    - intros [I A]%in_moves. rewrite lead_value by trivial. generalize (E i a I A). lra.
    - intros I A. generalize (E i a (proj2 (in_moves i a) (conj I A))).
      rewrite lead_value by trivial. lra.
  Qed.
End Forms.
